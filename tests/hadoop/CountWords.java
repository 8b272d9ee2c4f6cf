import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.map.TokenCounterMapper;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.lib.reduce.IntSumReducer;

/** A first job: `yarn CountWords.java INPUT OUTPUT`. Its tasks are Hadoop's own classes, so it needs no jar. */
public final class CountWords {
  public static void main(String[] args) throws Exception {
    Job job = Job.getInstance();
    job.setJobName("count-words");
    // With no history server to ask, the client takes the outcome from the ResourceManager.
    job.getConfiguration().set("mapreduce.jobhistory.address", "");
    job.setMapperClass(TokenCounterMapper.class);
    job.setReducerClass(IntSumReducer.class);
    job.setOutputKeyClass(Text.class);
    job.setOutputValueClass(IntWritable.class);
    FileInputFormat.addInputPath(job, new Path(args[0]));
    FileOutputFormat.setOutputPath(job, new Path(args[1]));
    job.submit();
    System.out.println("Submitted " + job.getJobID());
    boolean succeeded = job.waitForCompletion(false);
    System.out.println(succeeded ? "The counts are in " + args[1] : "The job failed.");
    System.exit(succeeded ? 0 : 1);
  }
}
